"""Documents as files: Peppol BIS 3, XRechnung 3, Factur-X and plain PDF."""
