"""A Qt window that shows an address, for Debian's own Python."""

import sys

from PyQt6.QtCore import QUrl
from PyQt6.QtWebEngineWidgets import QWebEngineView
from PyQt6.QtWidgets import QApplication

application = QApplication(sys.argv[:1])
view = QWebEngineView()
view.loadFinished.connect(lambda: print("loaded", file=sys.stderr, flush=True))
view.load(QUrl(sys.argv[1]))
view.resize(900, 600)
view.show()
application.exec()
