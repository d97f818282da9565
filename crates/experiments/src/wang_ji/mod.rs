//! Wang and Ji, "Performance Modeling and Prediction of Face Recognition Systems" (2006).

mod prss;
mod published;
mod table2;
mod table3;
mod table4;
mod table5;
mod table6;
mod validation;

pub use table2::{Choice, Rule, System, Table2, Table2Row, table2};
pub use table3::{Predicted, Table3, Table3Row, table3};
pub use table4::{Errors, Table4, Table4Row, Validated, table4};
pub use table5::{Screened, Table5, Table5Row, table5};
pub use table6::{Table6, Table6Row, table6};
