"""The server's side of the review page, whose own code is in `web/static`."""
