"""A small sentence classifier, trained from the labelled sentences in `fixtures/classifier`."""

from cases.reading.classifier.model import Classifier, Verdict, classifier

__all__ = ["Classifier", "Verdict", "classifier"]
