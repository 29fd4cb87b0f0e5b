"""The views of the doctor's page, and its line on other pages."""
