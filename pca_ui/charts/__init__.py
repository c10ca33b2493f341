"""Figures as values, and Plotly to draw them. No Streamlit here, so the report reuses it."""
