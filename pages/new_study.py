import streamlit as st

from workbench.formats.rubric_file import read_rubric
from workbench.web import text, visit
from workbench.workflows.studies import create_study

st.title("New study")
text.headline("A study holds one body of outputs, with its criteria, people and judges.")

with st.form("new_study", width=640):
    name = st.text_input("Name", placeholder="Support bot, December")
    rubric_file = st.file_uploader(
        "Rubric file, if you have one",
        type=["toml", "json"],
        max_upload_size=1,
        help="Without one, you write the criteria in the app.",
    )
    submitted = st.form_submit_button("Create study", type="primary")

if submitted:
    with text.errors_shown():
        rubric = read_rubric(rubric_file.getvalue(), rubric_file.name) if rubric_file else []
        visit.open_study(create_study(visit.caller(), name, rubric).study().name, "data")
