"""Small convex quadratic and linear programs.

Minimise f(x) subject to gᵢ(x) ≤ 0 and hⱼ(x) = 0, with L = f + Σλᵢgᵢ + Σμⱼhⱼ. For `l <= r`, g = l − r; for `l >= r`,
g = r − l; for `l = r`, h = l − r. Inequalities and equalities each count from 1.
"""
