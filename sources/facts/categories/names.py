from enum import StrEnum

MAX_CATEGORIES = 2


class Category(StrEnum):
    SOFTWARE = "software"
    DATA = "data"
    HARDWARE = "hardware"
    ENGINEERING = "engineering"
    IT = "it"
    SCIENCE = "science"
    QUANT = "quant"
    FINANCE = "finance"
    CONSULTING = "consulting"
    PRODUCT = "product"
    DESIGN = "design"
    MARKETING = "marketing"
    SALES = "sales"
    OPERATIONS = "operations"
    PEOPLE = "people"
    LEGAL = "legal"
    HEALTH = "health"
    EDUCATION = "education"
