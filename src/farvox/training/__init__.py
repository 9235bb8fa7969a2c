"""One trainer for any list of objectives."""
