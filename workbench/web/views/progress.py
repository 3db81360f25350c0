"""A progress bar for a judge that is asked while the page waits."""

import streamlit as st

from workbench.workflows.fresh_verdicts import OnProgress


def judging_bar() -> OnProgress:
    bar = st.progress(0.0, "Asking the judge. Keep this page open.")
    return lambda done, total: bar.progress(
        done / total, f"{done:,} of {total:,} verdicts. Keep this page open."
    )
