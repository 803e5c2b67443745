-- Until now, every model that could think did so while it was measured. That was not stored, so
-- such a model is known only by its name.
UPDATE "Measurement"
SET "problem" = 'The model was left to think, so the scores reflect its thoughts more than the rules. Measure again.'
WHERE "status" = 'done' AND "kind" <> 'comparison' AND (
  (lower("model") LIKE '%qwen3%' AND lower("model") NOT LIKE '%instruct%' AND lower("model") NOT LIKE '%coder%')
  OR lower("model") LIKE '%deepseek-r1%'
  OR lower("model") LIKE '%gpt-oss%'
  OR lower("model") LIKE '%magistral%'
  OR lower("model") LIKE '%smollm3%'
  OR lower("model") LIKE '%thinking%'
);
