"""The API: GraphQL types and resolvers, transports, HTTP routes and the console."""
