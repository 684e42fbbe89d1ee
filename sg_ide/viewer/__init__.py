"""The repository as one offline HTML page."""
