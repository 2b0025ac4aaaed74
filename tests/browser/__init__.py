"""A package, so that Playwright and its event loop can end before tests elsewhere begin."""
