"""Game record formats. Pure: nothing here imports Django."""
