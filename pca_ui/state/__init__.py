"""Studies, and the Workspace that holds a visitor's. Nothing here knows Streamlit."""
