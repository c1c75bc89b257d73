"""Everything between the socket and the resolvers: protocols, credentials, limits and errors."""
