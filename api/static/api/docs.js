const page = document.getElementById("swagger");
SwaggerUIBundle({ url: page.dataset.schema, domNode: page, validatorUrl: null, tryItOutEnabled: true });
