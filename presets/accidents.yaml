# The corpus of the manual's example: 4,470 reports of construction accidents by the US Occupational
# Safety and Health Administration. It takes the place of your own corpus until you undo it.
corpus:
  url: https://raw.githubusercontent.com/safetyhub/OSHA_Acc/a8a3e80bd4dfa8f5ab752babc499cd3e545602b3/OSHA%20construction%204470%20cases%20original.xlsx
  sha256: 803ebb6c7bc60a4566a17a0201c0970f75fb605aaa22ecbe220df7f918bd774f
  text_column: Summary2
  id_column: id
