format: 1
title: Maschinelles Lernen
language: de                # en, de

conventions:
  objective: half           # half: ½‖w‖²; plain: ‖w‖²
  margin: full              # full: 2/‖w‖; half: 1/‖w‖
  offset: minus             # plus: ⟨w, x⟩ + b; minus: ⟨w, x⟩ − b
  multiplier: alpha         # alpha, lambda
  bias: b                   # b, w0

# Damit lassen sich alle Aufgaben nachrechnen. Bitte geheim halten und nicht ändern.
secret: "fixture"
