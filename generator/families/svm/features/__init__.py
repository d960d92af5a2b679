"""The hard-margin SVM on the images of the data under an explicit feature map φ."""
