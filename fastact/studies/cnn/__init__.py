"""A small convolutional network on CIFAR-10, once with each activation.

After Sharma, Tomar and Singh, "Impact of Activation Functions on Convolutional Neural Network
Performance for Image Classification: A CIFAR10 Study".
"""

from fastact.studies.cnn.results import CnnRun, CnnStudy
from fastact.studies.cnn.study import cnn

__all__ = ["CnnRun", "CnnStudy", "cnn"]
