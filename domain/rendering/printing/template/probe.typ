// Shows a text as it is, to learn whether the fonts can draw it.
#sys.inputs.text
