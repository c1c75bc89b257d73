"""What each shop means by its amounts."""

from decimal import Decimal


def test_amazon_prices_include_vat_and_a_cancelled_item_is_not_billed(files):
    text = "amazon-order-id\tpurchase-date\titem-status\tsku\tquantity\tcurrency\titem-price\titem-tax\t"
    text += "shipping-price\n"
    text += "1\t2026-03-02\tShipped\tA\t2\tEUR\t23.80\t3.80\t1\n1\t2026-03-02\tShipped\tB\t1\tEUR\t10\t\t1\n"
    (document,) = files.priced(text + "1\t2026-03-02\tCancelled\tC\t0\t\t\t\t\n")
    assert (document.total, document.tax, len(document.lines)) == (Decimal("35.80"), Decimal("3.80"), 2)


def test_ebays_own_tax_is_billed_only_where_the_total_has_it(files):
    text = "Sales Record Number,Item Title,Quantity,Sold For,eBay Collected Tax,Total Price,Sale Date\n"
    text += "1,Cup,1,£10.00,£2.00,£12.00,02-Mar-26\n2,Cup,1,£10.00,£2.00,£10.00,02-Mar-26\n"
    assert [(each.total, each.tax) for each in files.priced(text)] == [(12, 2), (10, 0)]


def test_etsy_gives_its_shipping_after_the_shipping_discount(files):
    amounts = "Sale Date,Order ID,Discount Amount,Shipping Discount"
    items = f"{amounts},Order Shipping,Item Name,Quantity,Price,Item Total\n03/02/26,1,1,3,0,Cup,2,8,16\n"
    orders = f"{amounts},Shipping,Number of Items,Order Value,Order Total\n03/02/26,1,1,3,0,2,16,15\n"
    assert [(str(each.date), each.total) for text in (items, orders) for each in files.priced(text)] == [
        ("2026-03-02", 15)
    ] * 2


def test_odoo_takes_each_rate_from_the_name_of_the_tax(files):
    text = "Order Reference,Order Date,Order Lines/Product,Order Lines/Quantity,Order Lines/Unit Price,"
    text += "Order Lines/Taxes,Total\nS1,2026-03-02,Cup,1,100,20% S,225\n,,Tea,1,100,VAT 5.00%,\n"
    assert [each.tax for each in files.priced(text)] == [25]
