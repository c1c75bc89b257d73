// node follow.js ws|sse|multipart URL TOKEN QUERY [VARIABLES]
// Prints each result as a line of JSON. Exits 0 when the stream completes, 1 when it fails.
import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, gql } from "@apollo/client";
import { createClient as sseClient } from "graphql-sse";
import { createClient as wsClient } from "graphql-ws";
import WebSocket from "ws";

const [transport, url, token, query, json = "{}"] = process.argv.slice(2);
const variables = JSON.parse(json);
const headers = { authorization: `Bearer ${token}` };
const sink = {
  next: (result) => console.log(JSON.stringify(result)),
  error: (error) => {
    console.error(
      Array.isArray(error) ? JSON.stringify(error) : `${error.code ?? ""} ${error.reason ?? error}`,
    );
    process.exit(1);
  },
  complete: () => process.exit(0),
};

const follow = {
  ws: () =>
    wsClient({
      url: url.replace(/^http/, "ws"),
      webSocketImpl: WebSocket,
      connectionParams: headers,
      retryAttempts: 0,
    }).subscribe({ query, variables }, sink),
  sse: () => sseClient({ url, headers, retryAttempts: 0 }).subscribe({ query, variables }, sink),
  multipart: () => {
    const link = new HttpLink({ uri: url, headers });
    const client = new ApolloClient({ link, cache: new InMemoryCache() });
    ApolloLink.execute(link, { query: gql(query), variables }, { client }).subscribe(sink);
  },
};
follow[transport]();
