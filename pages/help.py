"""How do I use it, and what do the words mean?"""

import streamlit as st

from pca_ui.panels import glossary, navigation, widgets


def start() -> None:
    steps = {
        "data": "Upload a table with one row for each thing that you measured, and one column for "
        "each measurement. Check how the file was read, and correct any wrong guess.",
        "prepare": "Choose the columns to analyse. If they have different units, keep Standardise.",
        "projection": "Each dot is a row. Colour the dots by any column, or select some to see "
        "what sets them apart.",
        "variance": "Two components make a picture, but more may matter. Keep the recommended "
        "number.",
        "features": "See which features make each component, and give it a name.",
        "export": "Download the tables, a figure for print, and a paragraph for your methods.",
    }
    for name, advice in steps.items():
        link, words = st.columns([1, 5], vertical_alignment="center")
        with link:
            navigation.link(name, name.title())
        words.markdown(advice)


def terms() -> None:
    with st.container(key="glossary"):
        for title, section in glossary.SECTIONS.items():
            with st.container(gap="xsmall"):
                st.subheader(title, anchor=False)
                for term in section:
                    st.markdown(f"**{term.name}.** {term.meaning}")


def questions() -> None:
    answers = {
        "Why is my picture a mirror image of another program's?": "A component's direction is "
        "arbitrary, so both are right. On Projection, reverse the axis.",
        "Why do my numbers differ a little from R or SPSS?": "Programs divide by n or by n − 1. On "
        "Prepare, add the step Convention.",
        "Why does one feature make up all of PC1?": "Its numbers are larger than the others'. On "
        "Prepare, choose Standardise.",
        "The picture explains little of the variance. Is that bad?": "It is common with many "
        "features. Dots that are far apart do differ, but those that look close may not be alike.",
        "What does “in doubt” mean?": "The file may have been misread. On Data, accept or "
        "dismiss the correction.",
        "How do I go back, or try another way?": "The sidebar has Undo, and under This study you "
        "can make a copy. Compare puts two studies side by side.",
    }
    for question, answer in answers.items():
        st.markdown(f"**{question}**  \n{answer}")


widgets.lead("On any page, point at a word with a dotted line, or tap it, to see what it means.")
widgets.tabs("help", {"Getting started": start, "Terms": terms, "Questions": questions})
