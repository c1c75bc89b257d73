"""Brings Odoo's open sales orders to Batchwright, and posts its invoices in Odoo."""
