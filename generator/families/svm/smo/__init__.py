"""One step of sequential minimal optimisation (SMO) on the dual of the soft-margin SVM."""
