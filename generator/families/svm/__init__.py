"""The support vector machine: problem, KKT conditions, exact solver.

Points xᵢ have labels yᵢ = ±1, f(x) = ⟨w, x⟩ + b, and mᵢ = yᵢf(xᵢ) is a point's margin. The primal
problem minimises ½‖w‖² (+ CΣξᵢ) subject to mᵢ ≥ 1 (− ξᵢ). Every value is in the notation of the
problem's `Conventions`. Sets of points count from 1, as on the sheet; list positions from 0.
"""
