# The mock driver.
