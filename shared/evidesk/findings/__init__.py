"""Compares a draft's statements with its sources. `docs/findings-model.md` describes the method.

    statements = statements_of(draft_sentences)              # statements.py
    selections = select(statements, Pile(sources), settings)  # selection.py: cheap
    findings = judge(selections, settings)                    # judging.py: costly

A finding depends only on its selection, so a caller can keep it under `judging.key(selection)`.
"""
