"""The script that Streamlit runs for every page."""

from pca_ui import warm_up

warm_up.wait()

from pca_ui.panels.page_frame import show_page  # noqa: E402

show_page()
