"""What Streamlit runs for each request."""

from footfall.dashboard.shell import show

show()
