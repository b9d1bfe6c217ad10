"""Training of the resolvers' networks, and what the quality benchmark shares with it."""
