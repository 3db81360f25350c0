"""The app: sign-in, navigation, views and shared widgets."""
