# A spline for each number and a random effect for each category. Prints the rows with no outcome.
suppressMessages(library(mgcv))
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE, na.strings = NULL)
past <- !is.na(table$admitted)
terms <- c()
for (name in setdiff(names(table), "admitted")) {
  values <- table[[name]]
  if (anyNA(values)) {
    gap <- paste0(name, "_gap")
    table[[gap]] <- 1 * is.na(values)
    table[is.na(values), name] <- median(values[past], na.rm = TRUE)
    terms <- c(terms, gap)
  }
  distinct <- length(unique(table[past, name]))
  if (distinct > 1) {
    form <- if (is.factor(values)) "s(%s, bs = 're')" else if (distinct > 10) "s(%s, bs = 'cs', k = 8)" else "%s"
    terms <- c(terms, sprintf(form, name))
  }
}
model <- bam(reformulate(terms, "admitted"), binomial, table[past, ], discrete = TRUE, drop.unused.levels = FALSE)
cat(predict(model, table[!past, ], type = "response"))
