SECRET_KEY = "tests"
USE_TZ = True
