format: 1
title: Machine Learning
secret: fixture
