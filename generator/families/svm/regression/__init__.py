"""Support vector regression.

Points xᵢ have targets yᵢ, and rᵢ = yᵢ − f(xᵢ) is a point's residual. The primal problem minimises
½‖w‖² + CΣ(ξᵢ + ξᵢ*) subject to −ε − ξᵢ* ≤ rᵢ ≤ ε + ξᵢ, and βᵢ = αᵢ − αᵢ* joins the two multipliers of a point.
At most one of ξᵢ and ξᵢ* is not 0, so their sum is the point's slack. Sets of points count from 1.
"""
