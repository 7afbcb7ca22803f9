table <- read.csv(commandArgs(TRUE)[1], colClasses = "numeric")
theta <- coef(glm(admitted ~ ., binomial, table, model = FALSE))
names(theta)[1] <- "(intercept)"
cat("{", paste(sprintf('"%s": %.17g', names(theta), theta), collapse = ", "), "}\n")
