"""The returns that an import saves for what a shop has refunded or cancelled."""
