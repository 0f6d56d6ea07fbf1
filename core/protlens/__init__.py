"""ProtLens: what a protein does, how it sits in the membrane, how far to trust that, and why."""
