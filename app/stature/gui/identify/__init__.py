"""The Identify page: who is in this file, or in front of the sensor?"""
