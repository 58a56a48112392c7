"""The organiser's pages. They read through queries and write only through services."""
