"""The app. Streamlit imports this once to start the server, and runs it for each view of the home page."""

import streamlit as st

if __name__ == "__main__":
    from pages.parts.review.worklist import worklist

    worklist()
else:
    from pages.parts.shell import server

    server.stay_on_this_machine()
    server.open_browser()
    app = st.App(__file__)
