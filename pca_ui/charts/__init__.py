"""Results as Plotly figures. Nothing here imports Streamlit, so the report reuses it."""
