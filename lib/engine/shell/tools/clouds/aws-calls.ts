/** Each pattern is matched against `service call`. */
const anyOf = (patterns: string[]): RegExp => new RegExp(`^(${patterns.join("|")})$`);

/** These save their answer to a file that is given as a bare word. */
export const AWS_DOWNLOADS = anyOf([
  ".* get-(object(-torrent)?|job-output|export|sdk|clip|media(-for-fragment-list)?|snapshot-block)",
  ".* get-(configuration|latest-configuration|hosted-configuration-version|introspection-schema)",
  ".* get-.*(asset|content|stream|shadow|tile|glyphs|sprites|descriptor|static-map)",
  "cloudfront get-(connection-)?function",
  "codeguruprofiler get-profile",
  "datazone get-lineage-event",
  "iotwireless get-(position-estimate|resource-position)",
  "lakeformation get-work-unit-results",
  "medialive describe-input-device-thumbnail",
  "medical-imaging get-image-(frame|set-metadata)",
  "omics get-(read-set|reference)",
  "schemas get-code-binding-source",
]);

/** Their answers hold passwords or an application's environment, though their names do not say so. */
export const AWS_SECRETS = anyOf([
  "amplify (get-(app|branch)|list-(apps|branches))",
  "apprunner describe-service",
  "autoscaling describe-launch-configurations",
  "bedrock-agentcore-control get-(agent-runtime|harness)",
  "(chime.*|ivs|mediapackage) .*-(bots?|attendees?|channels?|stream-session)",
  "codebuild batch-get-(projects|builds)",
  "codepipeline get-.*job-details",
  "cognito-idp describe-user-pool-client",
  "configure (get|export-credentials)",
  "(datazone|glue) (get|list)-connections?",
  "ds describe-directories",
  "ec2 describe-(instance-attribute|launch-template-versions|spot-(fleet|instance)-requests)",
  "ec2 describe-(vpn-connections|verified-access-trust-providers)",
  "ec2 get-(launch-template-data|vpn-connection-device-sample-configuration)",
  "ecs describe-(daemon-)?task-definition",
  "elasticbeanstalk describe-configuration-settings",
  "emr-serverless get-session-endpoint",
  "lambda (get-function(-configuration)?|list-(functions|versions-by-function))",
  "mailmanager .*-address-list-import-jobs?",
  "wickr get-(oidc-info|opentdf-config)",
]);

/** Their names speak of keys or passwords, but their answers hold none. */
export const AWS_NAMES_ONLY = anyOf([
  ".* list-(access-keys|keys|key-policies)",
  ".* describe-(key|key-pairs)",
  ".* get-(key-\\w+(-status)?|account-password-policy|credential-report|access-key-last-used)",
]);
