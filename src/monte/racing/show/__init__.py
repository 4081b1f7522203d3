"""A race's outcome as JSON, as text and as a page."""
