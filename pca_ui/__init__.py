"""The Streamlit app, its charts, the report and the command line."""
