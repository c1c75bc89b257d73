"""Documents, stock, companies and number series."""
