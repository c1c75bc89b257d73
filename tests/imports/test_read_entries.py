import datetime as dt
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from db.model.codes import DocumentStatus, Reason
from db.model.documents import GivenHeader, GivenLine
from db.model.fields import declared
from domain.basics.errors import Fault
from domain.documents.saving.inputs import DocumentInput, Elsewhere, StockInput
from domain.exchange.imports.fields import Subject
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.preview import preview_file
from domain.exchange.imports.reading.figures import FileLine
from domain.exchange.imports.reading.reader import read_documents, read_stock

LINE = {"date": "2026-03-14", "quantity": "1", "unitPrice": "2.5"}
STOCK = ImportOptions(constants={"company": "ACME", "branch": "North"})


def test_each_field_of_the_model_that_a_cell_can_hold_is_a_column():
    arguments = {(field.of_line, field.argument) for field in Subject.DOCUMENTS.fields}
    model = {
        (shape is GivenLine, field.name) for shape in (GivenHeader, GivenLine) for field in declared(shape)
    }
    assert {name for _, name in model - arguments} == {"buyer", "attributes", "adjustments", "taxes"}


def test_the_columns_reach_the_input(files):
    header = "KIND,NUMBER,COMPANY,BRANCH,DATE,CURRENCY,ACCOUNT,BUYER REFERENCE,payment_days,sourceUpdatedAt,"
    header += "status,accountName,accountAddress,accountTaxId,attributes.route,attributes.salesExecutive,"
    header += "line,item,quantity,unitPrice,description,unit,discountPercent,taxPercent,stocked,"
    header += "convertedElsewhere.pendingInvoiceQuantity,convertedElsewhere.pendingReceiptQuantity"
    head = "PurchaseOrder,P1,Co,Br,2026-03-14,EUR,C1,Ref,30,2026-03-14 10:00,on hold,Name,Street,T1,R1,Sam"
    (document,) = files.documents(f"{header},attributes.dock\n{head},10,A,5,2.5,Bolt,kg,10%,20,no,1,2,D4\n")
    line = FileLine(
        number=10,
        item="A",
        description="Bolt",
        quantity=5,
        unit="kg",
        unit_price=Decimal("2.5"),
        discount_percent=10,
        tax_percent=20,
        stocked=False,
        says_stocked=True,
        converted_elsewhere=(Elsewhere("pendingInvoiceQuantity", 1), Elsewhere("pendingReceiptQuantity", 2)),
    )
    assert document == DocumentInput.from_flat(
        kind="PurchaseOrder",
        number="P1",
        company="Co",
        branch="Br",
        date=dt.date(2026, 3, 14),
        currency="EUR",
        status=DocumentStatus.ON_HOLD,
        source_updated_at=dt.datetime(2026, 3, 14, 10, tzinfo=dt.UTC),
        account="C1",
        account_name="Name",
        account_address="Street",
        account_tax_id="T1",
        buyer_reference="Ref",
        payment_days=30,
        attributes={"route": "R1", "salesExecutive": "Sam", "dock": "D4"},
        lines=[line],
    )


def test_scattered_rows_come_together_in_order_of_first_appearance(files):
    documents = files.documents("number,company,item\n9,X,a\n1,X,b\n9,Y,c\n9,X,d\n", constants=LINE)
    assert [(each.number, each.company, [line.item for line in each.lines]) for each in documents] == [
        ("9", "X", ["a", "d"]),
        ("1", "X", ["b"]),
        ("9", "Y", ["c"]),
    ]


def test_one_row_may_give_the_documents_fields_for_all(files):
    text = "number,company,account,item\n1,X,,a\n1,,C1,b\n"
    (document,) = files.documents(text, constants=LINE | {"company": ""})
    assert (document.company, document.account, len(document.lines)) == ("X", "C1", 2)


def test_a_constant_fills_only_what_the_file_leaves_empty(files):
    (document,) = files.documents("number,item,quantity\n1,a,7\n1,b,\n", constants=LINE)
    assert [line.quantity for line in document.lines] == [7, 1]


def test_a_problem_spoils_its_whole_document_and_no_other(files):
    text = "Orders\n\nnumber,item,Quantity\n1,a,1\n2,a,1\n1,b,lots\n"
    spoiled, sound = files.entries(text, constants=LINE)
    (problem,) = spoiled.problems
    assert (spoiled.value, sound.value.number) == (None, "2")
    assert (problem.row, problem.column, problem.document) == (6, "Quantity", "1")
    assert '"lots" is not a number' in problem.message


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("number,item,account\n1,a,C1\n1,b,C2\n", [(3, "account", "1")]),
        ("number,item,line\n1,a,1\n1,b,\n", [(3, "line", "1")]),
        ("number,item\n1,\n2,#N/A\n", [(2, "item", "1"), (3, "item", "2")]),
        ("number,item,taxCategory,stocked\n1,a,low,maybe\n", [(2, "taxCategory", "1"), (2, "stocked", "1")]),
        ("number,item\n,a\n1,b\n", [(2, "number", None)]),
    ],
    ids=["disagreement", "line number", "no item", "choices", "nothing to continue"],
)
def test_problems_give_row_column_and_document(files, text, places):
    assert files.places(text, constants=LINE) == places


@pytest.mark.parametrize(
    ("path", "place"),
    [
        (("lines", 1, "unitPrice"), (4, "Price")),
        (("lines", 1, "unit_price"), (4, "Price")),
        (("lines", 1, "number"), (4, "Line")),
        (("lines", 1, "convertedElsewhere", 0, "quantity"), (4, "Billed")),
        (("lines", 1), (4, None)),
        (("account",), (4, "Account")),
        (("number",), (2, "Number")),
        (("currency",), (2, None)),
        ((), (2, None)),
    ],
)
def test_a_fault_found_on_saving_is_traced_to_its_cell(files, path, place):
    text = "Number,Line,Item,Price,Account,Billed\n1,1,a,1,,\n2,1,a,1,,\n1,2,b,1,C1,3\n"
    columns = {"unitPrice": "price", "convertedElsewhere.pendingInvoiceQuantity": "Billed"}
    entry = files.entries(text, constants=LINE, columns=columns)[0]
    problem = entry.locate(Fault(Reason.DOCUMENT_LOCKED, "No.", path))
    assert (problem.row, problem.column, problem.document, problem.code) == (
        *place,
        "1",
        Reason.DOCUMENT_LOCKED,
    )


@pytest.mark.parametrize(
    ("header", "options", "advice"),
    [
        ("Order,item", {}, "no column for number"),
        ("number,item", {"columns": {"item": "Code"}}, 'no column "Code"'),
        ("number,item", {"columns": {"colour": "item"}}, '"colour" is not a field'),
        ("number,item,ITEM", {}, "More than one column could be item"),
        ("number,item", {"constants": {"date": "soon"}}, 'value of date, "soon" is not a date'),
        ("number,item", {"constants": {"date": "03/04/2026"}}, "date order"),
    ],
)
def test_an_unusable_mapping_is_refused_with_the_headers(files, header, options, advice):
    refusal = files.refusal(f"{header}\n1,a\n", **{"constants": LINE, **options})
    assert advice in str(refusal)
    assert refusal.headers == header.split(",")


def test_a_preview_shows_what_is_mapped_ignored_and_missing(files):
    path = files.write("Stock list\nCode;On hand;Branch;Shelf\n007;1,5\n")
    preview = preview_file(path, Subject.STOCK, ImportOptions(columns={"item": "code", "branch": ""}))
    assert preview.rows == [["007", "1,5", "", ""]]
    assert preview.columns == {"item": "Code", "onHand": "On hand"}
    assert (preview.ignored_columns, preview.missing_fields) == (["Branch", "Shelf"], ["company", "branch"])


def test_a_preview_finds_a_header_that_names_no_field(files):
    path = files.write("Aufträge\nNr;Artikel;Menge\n1;unit;1,5\n")
    assert preview_file(path, Subject.DOCUMENTS, ImportOptions()).headers == ["Nr", "Artikel", "Menge"]


def test_stock_is_a_level_a_row_and_never_given_twice(files):
    path = files.write("item,branch,on_hand,shelf\n007,,5,x\nB,,1,x\n007,South,0,x\nB,,1,x\n")
    with read_stock(path, STOCK) as reading:
        north, repeated, south = reading
    assert reading.mapping.ignored == ["shelf"]
    assert north.value == StockInput(company="ACME", branch="North", item="007", on_hand=5)
    assert (south.value.branch, south.value.on_hand) == ("South", 0)
    assert [(problem.row, problem.column) for problem in repeated.problems] == [(5, "item")]
    assert south.locate(Fault(Reason.INVALID_INPUT, "No.", ("onHand",))).column == "on_hand"


def test_a_reading_can_move_between_threads(files):
    with read_stock(files.write("item,onHand\nA,1\n"), STOCK) as reading, ThreadPoolExecutor() as pool:
        assert pool.submit(next, iter(reading)).result().name == "A"


def test_a_document_past_the_line_limit_is_a_problem(files):
    full, over = files.entries("number,item\n" + "1,a\n" * 10_000 + "2,a\n" * 10_001, constants=LINE)
    assert len(full.value.lines) == 10_000
    assert [problem.code for problem in over.problems] == [Reason.LIMIT_EXCEEDED]


def test_a_file_is_never_held_in_memory(files):
    path = files.write("number,item\n" + "".join(f"{row % 1000},{'x' * 2000}\n" for row in range(10_000)))
    constants = LINE | {"kind": "K", "company": "C", "branch": "B", "currency": "GBP"}
    tracemalloc.start()
    try:
        with read_documents(path, ImportOptions(constants=constants)) as reading:
            assert sum(len(entry.value.lines) for entry in reading) == 10_000
        assert tracemalloc.get_traced_memory()[1] < path.stat().st_size / 10
    finally:
        tracemalloc.stop()
