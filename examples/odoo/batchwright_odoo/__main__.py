from batchwright_odoo.main import main

main()
